# Read only under --software-deployment-method conda. premise.post-deploy.sh adds the rest.
channels: [conda-forge, nodefaults]
dependencies:
  - python=3.11
  - pip
