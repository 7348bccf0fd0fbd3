executor: slurm
jobs: 100 # queued or running at once
latency-wait: 60 # seconds for an output to show on a shared file system
retries: 2 # a benchmark job that met its time limit goes on from its last finished run
# Where the cluster wants an account or a partition:
# default-resources:
#   slurm_account: NAME
#   slurm_partition: NAME
# Where it keeps no accounts, so that sacct fails:
# slurm-status-command: squeue
