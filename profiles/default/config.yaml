# Applies to every run, so it holds nothing particular to a site.
cores: all # a cluster profile's job limit is separate
rerun-incomplete: true # a killed run resumes
keep-going: true # a file that cannot be fetched holds up only what needs it
show-failed-logs: true
scheduler: greedy # solving for the best order would take longer than many of the jobs
