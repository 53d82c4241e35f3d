apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: queues.messaging.example.com
spec:
  group: messaging.example.com
  scope: Namespaced
  names: { kind: Queue, plural: queues }
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              required: [replicas]
              x-kubernetes-validations:
                - rule: self.replicas % 2 == 1
                  message: a quorum needs an odd number of replicas
              properties:
                replicas: { type: integer, minimum: 1 }
                retention: { type: string, pattern: '^[0-9]+[hd]$', default: 24h }
