"""Named entities: where a CoNLL-2003 tagger errs elsewhere, and what to fine-tune it on."""
