image:
  repository: registry.example/queue-operator
  tag: ''
replicaCount: 1
extraArgs: []
resources: {}
