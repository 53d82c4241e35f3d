apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: lanterns.example.com
  creationTimestamp: null
spec:
  group: example.com
  scope: Namespaced
  names: { kind: Lantern, plural: lanterns }
  versions:
    - name: v1
      served: true
      storage: true
      subresources: { status: {} }
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec: { type: object, properties: { lit: { type: boolean } } }
status:
  acceptedNames: { kind: '', plural: '' }
  conditions: null
  storedVersions: null
