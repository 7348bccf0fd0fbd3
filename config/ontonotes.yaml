# Section 6.3 of the PREMISE paper on OntoNotes itself, which needs a licence. Set `source`.
#     snakemake --configfile config/ontonotes.yaml
# As in the paper, the development set is mined and the training set is the pool. The paper seems
# to score on the development set too, while we score on the test set.
#
# The paper does not say how it maps OntoNotes' types. The settings below follow from the authors'
# published error flags, in which 31% of all sentences are wrong.
name: ontonotes
stages: [ner]

ner:
  targets: [ontonotes]
  # vectors: cc.en.300.bin # the paper's FastText; without it, MiniLM stands in
  network: { word_size: 100, filters: 30, hidden_size: 200 }
  corpora:
    ontonotes:
      source: conll-2012/v4/data
      # All 123 sentences with `Jesus` are wrong, so the paper keeps the New Testament, which has
      # no entity tags. Our default is [pt/nt/].
      leave_out: []
      # 98% of those with `Japanese` are wrong, so the paper drops NORP and counts the tagger's
      # MISC as an error. By default MISC is not scored.
      also_scored: [MISC]
      types:
        PERSON: PER
        ORG: ORG
        GPE: LOC
        LOC: LOC
        # All 12 with `Airport` or `Bridge` are wrong, so FAC is probably dropped. Our default is LOC.
        FAC: null
        NORP: null
        LANGUAGE: null
        EVENT: null
        LAW: null
        PRODUCT: null
        WORK_OF_ART: null
        # Only 21% with `percent` and 41% with `Monday` are wrong, so numbers and dates are dropped.
        DATE: null
        TIME: null
        MONEY: null
        PERCENT: null
        QUANTITY: null
        CARDINAL: null
        ORDINAL: null
