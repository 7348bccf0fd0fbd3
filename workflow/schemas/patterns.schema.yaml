$schema: "https://json-schema.org/draft/2020-12/schema"
description: Mining whole data sets. The defaults are the full study.
type: object
additionalProperties: false
properties:
  datasets:
    description: Your own files with flags are added.
    type: array
    items: { type: string }
    default: [visual7w, visual7w_answers, lxmert, ner]
  objectives:
    type: array
    items: { enum: [paper, label] }
    minItems: 1
    uniqueItems: true
    default: [paper, label]
  covariates:
    description: For each data set named, one more run of the label objective, with these covariates.
    type: object
    additionalProperties: { type: array, items: { type: string } }
    default: { ner: [length] }
  options:
    description: For premise.mine.
    type: object
    additionalProperties: false
    default: {}
    properties:
      min_overlap: { type: number, minimum: 0, maximum: 1 }
      alpha: { type: number, exclusiveMinimum: 0, maximum: 1 }
      max_neighbors: { type: integer, minimum: 0 }
