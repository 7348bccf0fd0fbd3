# Read only under --software-deployment-method conda. premise.post-deploy.sh adds the rest.
channels: [conda-forge] # not nodefaults, which conda 26.7 would look up as a channel
dependencies:
  - python=3.11
  - pip
