apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: backuppolicies.storage.example.com
spec:
  group: storage.example.com
  scope: Cluster
  names: { kind: BackupPolicy, plural: backuppolicies }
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
              required: [schedule, keep]
              properties:
                schedule: { type: string }
                keep: { type: integer, minimum: 1 }
