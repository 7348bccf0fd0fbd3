$schema: "https://json-schema.org/draft/2020-12/schema"
description: Shortcuts in FEVER (Smit 2023). The defaults are the full study.
type: object
additionalProperties: false
properties:
  train:
    description: |
      Claims with evidence, or empty for the 5,565 of the download. The layout is one of these:
      - FEVER: claim, label, and evidence as pointers, of which the first set serves.
      - ERASER: query, classification, and evidences, of which the first group's texts serve.
      - Any table: claim; label or gold_label, where 0 supports and 1 refutes; and evidence,
        sentence or evidence_sentence, as text.
      NOT ENOUGH INFO (or 2) is left out, and a repeated claim counts once.
    type: string
    default: ""
  test:
    description: Unseen claims with evidence. Empty to hold some of the training claims out.
    type: string
    default: ""
  wiki_pages:
    description: The folder of wiki-*.jsonl files, which FEVER's own files need for their evidence.
    type: string
    default: ""
  held_out_share:
    description: The share of the evidence sentences whose claims are held out, if there is no test file.
    type: number
    exclusiveMinimum: 0
    exclusiveMaximum: 1
    default: 0.2
  also_measure_on:
    description: The symmetric set, and FEVER's development claims (without evidence, unless there are wiki_pages).
    type: array
    items: { enum: [symmetric, dev] }
    uniqueItems: true
    default: [symmetric, dev]
  seed: { type: integer, minimum: 0, default: 0 }
  max_length:
    description: Tokens in a sequence.
    type: integer
    minimum: 1
    maximum: 8
    default: 4
  min_support:
    description: By label. The default is 0.001 for the rarer label, and in proportion for the other.
    type: object
    additionalProperties: false
    default: {}
    properties:
      REFUTES: { type: number, exclusiveMinimum: 0, maximum: 1 }
      SUPPORTS: { type: number, exclusiveMinimum: 0, maximum: 1 }
  tagger:
    description: A spaCy pipeline's name or folder.
    type: string
    default: en_core_web_sm
  wordnet:
    description: The folder of WordNet's database, if not in its usual place.
    type: string
    default: ""
  black_box:
    description: The encoder that stands in for ExPred, and its fine-tuning.
    type: object
    additionalProperties: false
    default: {}
    properties:
      model: { type: string, default: sentence-transformers/all-MiniLM-L6-v2 }
      epochs: { type: integer, minimum: 1, default: 1 }
      learning_rate: { type: number, exclusiveMinimum: 0, default: 0.0001 }
      batch_size: { type: integer, minimum: 1, default: 16 }
      max_length: { type: integer, minimum: 8, default: 96 }
  replacements:
    description: The rows of Table 1, by default the thesis's. a(n) stands for either article.
    type: array
    minItems: 1
    uniqueItems: true
    items:
      type: object
      additionalProperties: false
      required: [old, new, expect]
      properties:
        old: { type: string }
        new: { type: string }
        expect: { enum: [flip, keep] }
    default:
      - { old: is incapable of being, new: was in a, expect: flip }
      - { old: has only ever been, new: has also been, expect: flip }
      - { old: does not have, new: does have, expect: flip }
      - { old: is exclusively, new: is, expect: flip }
      - { old: is not a(n), new: is also a(n), expect: flip }
      - { old: has yet to, new: has acted, expect: flip }
      - { old: is only a(n), new: is not a(n), expect: flip }
      - { old: was unable to, new: was in the, expect: flip }
      - { old: was incapable of, new: was nominated for, expect: flip }
      - { old: There is a, new: There is not a, expect: flip }
  rewritten_rules:
    description: How many sequences of each label get automatic rewrites.
    type: integer
    minimum: 0
    default: 15
  planted_phrases:
    description: Planted as shortcuts, to check the rewrites. None may change a claim's truth.
    type: array
    minItems: 1
    items: { type: string, pattern: "^\\w+( \\w+)*$" }
    uniqueItems: true
    default: [actually, certainly, in fact]
  planted_share:
    description: The chance that a refuted training claim gets one of the phrases, if it has an auxiliary.
    type: number
    exclusiveMinimum: 0
    maximum: 1
    default: 0.5
  planted_model:
    description: The encoder that is trained with and without the planted shortcuts.
    type: object
    additionalProperties: false
    default: {}
    properties:
      model: { type: string, default: google/bert_uncased_L-2_H-128_A-2 }
      epochs: { type: integer, minimum: 1, default: 2 }
      learning_rate: { type: number, exclusiveMinimum: 0, default: 0.0003 }
      batch_size: { type: integer, minimum: 1, default: 32 }
      max_length: { type: integer, minimum: 8, default: 96 }
