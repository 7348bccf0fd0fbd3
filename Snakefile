include: "workflow/Snakefile"


# Snakemake takes its default target from this file alone, not from an included one.
rule default:
    default_target: True
    input:
        rules.all.input,
