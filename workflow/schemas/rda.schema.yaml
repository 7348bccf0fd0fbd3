$schema: "https://json-schema.org/draft/2020-12/schema"
description: Rissanen Data Analysis (Perez, Kiela and Cho 2021). The defaults are the full study.
type: object
additionalProperties: false
properties:
  questions:
    description: Each is asked of the corpora that suit it.
    type: array
    items: { enum: [subquestions, pos, order, gender, explanations] }
    uniqueItems: true
    default: [subquestions, pos, order, gender, explanations]
  corpora:
    description: The downloads to use. HotpotQA joins them when it has a path.
    type: array
    items: { enum: [sst2, esnli, strategyqa] }
    uniqueItems: true
    default: [sst2, esnli, strategyqa]
  rows:
    description: By corpus, the size of a random sample to use in place of all its rows.
    type: object
    propertyNames: &corpus
      enum: [sst2, esnli, strategyqa, hotpotqa_yes_no, hotpotqa_paragraphs]
    additionalProperties: &size { type: integer, minimum: 65 }
    default: { hotpotqa_paragraphs: 20000 }
  seeds: { type: integer, minimum: 2, default: 5 }
  seeds_per_job:
    description: A job codes both arms of one capability for this many seeds.
    type: integer
    minimum: 1
    default: 5
  tags:
    description: The universal parts of speech to mask.
    type: array
    items:
      enum: [ADJ, ADP, ADV, AUX, CCONJ, DET, INTJ, NOUN, NUM, PART, PRON, PROPN, PUNCT, SCONJ, SYM, VERB, X]
    uniqueItems: true
    default: [NOUN, VERB, ADJ, ADV, ADP]
  tagger:
    description: A spaCy pipeline's name or folder.
    type: string
    default: en_core_web_sm
  hotpotqa:
    type: object
    additionalProperties: false
    default: {}
    properties:
      path:
        description: A file such as hotpot_train_v1.1.json. Empty to leave HotpotQA out.
        type: string
        default: ""
      decompositions:
        description: >-
          A table with the columns decomposition and question_id, _id or id. A prefix such as
          HOTPOT_train_ is dropped. Empty if each question holds its own, under the key
          decomposition. Questions that lack one are left out, with a warning.
        type: string
        default: ""
      tasks:
        description: The yes/no questions; and for the others, whether a paragraph holds the answer.
        type: array
        items: { enum: [yes_no, paragraphs] }
        uniqueItems: true
        default: [yes_no, paragraphs]
  encoder:
    description: A second learner, fine-tuned eight times for each code.
    type: object
    additionalProperties: false
    default: {}
    properties:
      comparisons:
        description: >-
          Those that it makes too, each as corpus/capability in the words of savings.csv. One that
          the study does not make is passed over. Empty for no encoder.
        type: array
        items: { type: string }
        uniqueItems: true
        default: [sst2/order, strategyqa/decomposition, hotpotqa_yes_no/decomposition]
      model:
        description: A name on the Hugging Face hub, or a folder. The default is BERT-tiny.
        type: string
        default: google/bert_uncased_L-2_H-128_A-2
      learning_rates:
        description: Each is tried before each block. Larger models need about a tenth of the default.
        type: array
        items: { type: number, exclusiveMinimum: 0 }
        minItems: 1
        default: [0.0005]
      epochs: { type: integer, minimum: 1, default: 3 }
      batch_size: { type: integer, minimum: 1, default: 32 }
      max_length: { type: integer, minimum: 8, default: 128 }
      rows:
        description: As above, for the encoder alone.
        type: object
        propertyNames: *corpus
        additionalProperties: *size
        default: {}
      seeds: { type: integer, minimum: 2, default: 3 }
      seeds_per_job: { type: integer, minimum: 1, default: 3 }
