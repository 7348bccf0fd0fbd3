$schema: "https://json-schema.org/draft/2020-12/schema"
description: The top level of a config. Each stage checks its own part.
type: object
additionalProperties: false
required: [name]
properties:
  name:
    description: Outputs go to results/<name>/.
    type: string
    pattern: '^\w[\w-]*$'
    not: { enum: [snapshot, logs] }
  stages:
    description: What the default target builds.
    type: array
    items: { enum: [patterns, benchmark, shortcuts, rda, vqa, ner, evals] }
    minItems: 1
    uniqueItems: true
    default: [benchmark]
  vectors:
    description: >-
      A Hugging Face encoder's name, a FastText, word2vec or GloVe file, or null for no clauses.
      The paper used FastText's cc.en.300.bin; the default is a far smaller stand-in.
    type: [string, "null"]
    default: sentence-transformers/all-MiniLM-L6-v2
  gpus:
    description: >-
      How many GPUs the jobs that run a model ask a cluster for. They use one wherever they
      find one.
    enum: [0, 1]
    default: 0
  datasets:
    description: Your own files, by name. The keys after plain_text are those of premise.load.
    type: object
    default: {}
    propertyNames: { type: string, pattern: '^\w[\w-]*$' }
    additionalProperties:
      type: object
      additionalProperties: false
      required: [path]
      properties:
        path: { type: string }
        label: { type: string, description: Its name in figures. }
        plain_text:
          description: For a corpus without flags, what each line holds.
          enum: [tokens, sentence, paragraph]
        text: &columns { type: [string, array], items: { type: string } }
        tokens: *columns
        category: *columns
        error: { type: string }
        correct: { type: string }
        gold: { type: string }
        pred: { type: string }
        exact: { type: boolean }
        group: { type: string }
        groups: { type: array, minItems: 2, maxItems: 2 }
        format: { type: string }
        encoding: { type: string }
        lowercase: { type: boolean }
  patterns: { type: object }
  benchmark: { type: object }
  shortcuts: { type: object }
  rda: { type: object }
  vqa: { type: object }
  ner: { type: object }
  evals: { type: object }
