# Valid on every bundled version that serves the kind. Each struct here is tried with each field that it lacks.
apiVersion: apps/v1
kind: Deployment
metadata: { name: probe }
spec:
  selector: &selector { matchLabels: { app: probe } }
  template:
    metadata: { labels: { app: probe } }
    spec:
      securityContext: {}
      affinity:
        podAffinity:
          requiredDuringSchedulingIgnoredDuringExecution: [{ topologyKey: zone, labelSelector: *selector }]
      tolerations: [{ operator: Exists }]
      topologySpreadConstraints:
        - { maxSkew: 1, topologyKey: zone, whenUnsatisfiable: DoNotSchedule, labelSelector: *selector }
      volumes:
        - { name: scratch, emptyDir: {} }
        - { name: projected, projected: { sources: [{ configMap: { name: probe } }] } }
      initContainers: [{ name: init, image: probe, restartPolicy: Always }]
      containers:
        - name: main
          image: probe
          resources: {}
          securityContext: {}
          ports: [{ containerPort: 80 }]
          env: [{ name: A, valueFrom: { fieldRef: { fieldPath: metadata.name } } }]
          volumeMounts: [{ name: scratch, mountPath: /scratch }]
          lifecycle: { preStop: { exec: { command: [stop] } } }
          livenessProbe: { tcpSocket: { port: 80 } }
---
apiVersion: apps/v1
kind: StatefulSet
metadata: { name: probe }
spec:
  serviceName: probe
  updateStrategy: { type: RollingUpdate, rollingUpdate: {} }
  selector: { matchLabels: { app: probe } }
  template: { metadata: { labels: { app: probe } }, spec: { containers: [{ name: main, image: probe }] } }
---
apiVersion: apps/v1
kind: DaemonSet
metadata: { name: probe }
spec:
  selector: { matchLabels: { app: probe } }
  template: { metadata: { labels: { app: probe } }, spec: { containers: [{ name: main, image: probe }] } }
---
apiVersion: batch/v1
kind: CronJob
metadata: { name: probe }
spec:
  schedule: '@daily'
  jobTemplate:
    spec:
      template: { spec: { restartPolicy: Never, containers: [{ name: main, image: probe }] } }
---
apiVersion: v1
kind: Service
metadata: { name: probe }
spec: { ports: [{ port: 80 }] }
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: { name: probe }
spec: { accessModes: [ReadWriteOnce], resources: { requests: { storage: 1Gi } } }
---
apiVersion: v1
kind: PersistentVolume
metadata: { name: probe }
spec: { accessModes: [ReadWriteOnce], capacity: { storage: 1Gi }, csi: { driver: probe, volumeHandle: probe } }
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: { name: probe }
spec:
  scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: probe }
  maxReplicas: 2
  metrics: [{ type: Resource, resource: { name: cpu, target: { type: Utilization, averageUtilization: 50 } } }]
  behavior: { scaleUp: {} }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: { name: probe }
spec: {}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: { name: probe }
spec: { podSelector: {}, ingress: [{ ports: [{ port: 1 }] }] }
---
apiVersion: discovery.k8s.io/v1
kind: EndpointSlice
metadata: { name: probe }
addressType: IPv4
endpoints: [{ addresses: [10.0.0.1], hints: {} }]
---
apiVersion: storage.k8s.io/v1
kind: CSIDriver
metadata: { name: probe }
spec: {}
---
apiVersion: coordination.k8s.io/v1
kind: Lease
metadata: { name: probe }
spec: {}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: { name: probes.cases.example }
spec:
  group: cases.example
  scope: Namespaced
  names: { kind: Probe, plural: probes }
  versions:
    - name: v1
      served: true
      storage: true
      schema: { openAPIV3Schema: { type: object, x-kubernetes-validations: [{ rule: 'true' }] } }
---
apiVersion: resource.k8s.io/v1
kind: DeviceClass
metadata: { name: probe }
spec: {}
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata: { name: probe }
spec: { spec: { devices: { requests: [{ name: probe, exactly: { deviceClassName: probe } }] } } }
