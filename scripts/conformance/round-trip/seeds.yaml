# Valid objects that between them use the fields that people edit, many in a spelling that the server changes.
apiVersion: apps/v1
kind: Deployment
metadata: { name: web, labels: { app: web } }
spec:
  selector: { matchLabels: { app: web } }
  template:
    metadata: { labels: { app: web }, annotations: { scrape: 'true' }, creationTimestamp: null }
    spec:
      serviceAccountName: web
      securityContext: { runAsNonRoot: true, fsGroup: 2000, seccompProfile: { type: RuntimeDefault } }
      initContainers:
        - { name: migrate, image: registry.example/migrate, command: [migrate, up], args: [] }
      containers:
        - name: web
          image: registry.example/web:1.0
          ports: [{ name: http, containerPort: 8080 }, { containerPort: 53, protocol: UDP }]
          env:
            - { name: POD, valueFrom: { fieldRef: { fieldPath: metadata.name } } }
            - { name: LEVEL, value: info }
            - { name: EMPTY, value: '' }
            - { name: MEMORY, valueFrom: { resourceFieldRef: { resource: limits.memory } } }
            - { name: TOKEN, valueFrom: { secretKeyRef: { name: web, key: token, optional: false } } }
          resources: { requests: { cpu: 0.25, memory: 0.5Gi }, limits: { cpu: 2000m, memory: 1024Mi } }
          readinessProbe: { httpGet: { port: http }, initialDelaySeconds: 0 }
          livenessProbe: { tcpSocket: { port: 8080 }, periodSeconds: 20 }
          volumeMounts: [{ name: settings, mountPath: /etc/web, readOnly: false }]
        - name: proxy
          image: registry.example/proxy:latest
          envFrom: [{ configMapRef: { name: proxy } }, { prefix: S_, secretRef: { name: proxy } }]
          startupProbe: { grpc: { port: 9090 }, failureThreshold: 30 }
          lifecycle: { preStop: { httpGet: { port: 9090 } } }
          securityContext: { allowPrivilegeEscalation: false, capabilities: { drop: [ALL] } }
      volumes:
        - { name: settings, configMap: { name: web } }
        - { name: scratch, emptyDir: {} }
        - { name: keys, secret: { secretName: web, items: [{ key: a, path: a, mode: 256 }] } }
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: worker, annotations: { owner: queue } }
spec:
  replicas: 0
  paused: false
  revisionHistoryLimit: 3
  strategy: { type: Recreate }
  selector: { matchExpressions: [{ key: app, operator: Exists }] }
  template:
    metadata: { labels: { app: worker } }
    spec:
      containers: [{ name: worker, image: 'registry.example:5000/worker' }]
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: api }
spec:
  replicas: 3
  minReadySeconds: 5
  progressDeadlineSeconds: 120
  strategy: { rollingUpdate: { maxUnavailable: 0 } }
  selector: { matchLabels: { app: api } }
  template:
    metadata: { labels: { app: api, tier: back } }
    spec:
      automountServiceAccountToken: false
      terminationGracePeriodSeconds: 0
      imagePullSecrets: [{ name: pull }]
      dnsConfig: { options: [{ name: ndots, value: '2' }, { name: edns0 }] }
      hostAliases: [{ ip: 10.0.0.1, hostnames: [db] }]
      topologySpreadConstraints:
        - { maxSkew: 1, topologyKey: zone, whenUnsatisfiable: ScheduleAnyway, labelSelector: {} }
      affinity:
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
            - weight: 10
              podAffinityTerm:
                { topologyKey: host, labelSelector: { matchLabels: { app: api } }, namespaceSelector: {} }
      initContainers:
        - { name: logs, image: registry.example/logs:2, restartPolicy: Always }
      containers:
        - name: api
          image: registry.example/api@sha256:0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef
          workingDir: /srv
          args: [--port, '8443']
          terminationMessagePolicy: FallbackToLogsOnError
          readinessProbe: { exec: { command: [ready] }, timeoutSeconds: 5 }
          livenessProbe: { httpGet: { path: /live, port: 8443, scheme: HTTPS, httpHeaders: [{ name: A, value: b }] } }
          lifecycle: { postStart: { exec: { command: [warm] } } }
      volumes:
        - name: settings
          projected:
            sources:
              - serviceAccountToken: { path: token }
              - downwardAPI: { items: [{ path: labels, fieldRef: { fieldPath: metadata.labels } }] }
              - configMap: { name: api }
        - name: cache
          ephemeral:
            volumeClaimTemplate: { spec: { accessModes: [ReadWriteOnce], resources: { requests: { storage: 1.5Gi } } } }
---
apiVersion: apps/v1
kind: StatefulSet
metadata: { name: db }
spec:
  serviceName: db
  replicas: 2
  selector: { matchLabels: { app: db } }
  template:
    metadata: { labels: { app: db } }
    spec:
      serviceAccount: db
      containers:
        - name: db
          image: registry.example/db:16
          imagePullPolicy: Always
          env: [{ name: MODE, valueFrom: { configMapKeyRef: { name: db, key: mode } } }]
          resources: { limits: { memory: 1000000000 } }
          volumeMounts: [{ name: data, mountPath: /data, subPath: db }]
      volumes:
        - { name: scratch, emptyDir: { medium: Memory, sizeLimit: 2048Mi } }
        - { name: backup, persistentVolumeClaim: { claimName: backup } }
  volumeClaimTemplates:
    - metadata: { name: data, creationTimestamp: null }
      spec: { accessModes: [ReadWriteOnce], resources: { requests: { storage: 10Gi } } }
      status: {}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: { name: cache }
spec:
  serviceName: cache
  ordinals: {}
  updateStrategy: { type: RollingUpdate, rollingUpdate: { partition: 1 } }
  persistentVolumeClaimRetentionPolicy: { whenScaled: Delete }
  selector: { matchLabels: { app: cache } }
  template:
    metadata: { labels: { app: cache } }
    spec:
      containers: [{ name: cache, image: registry.example/cache:7 }]
---
apiVersion: apps/v1
kind: DaemonSet
metadata: { name: agent }
spec:
  updateStrategy: { type: OnDelete }
  selector: { matchLabels: { app: agent } }
  template:
    metadata: { labels: { app: agent } }
    spec:
      hostNetwork: true
      dnsPolicy: ClusterFirstWithHostNet
      priorityClassName: system-node-critical
      nodeSelector: { kubernetes.io/os: linux }
      tolerations: [{ operator: Exists }, { key: gone, operator: Exists, effect: NoExecute, tolerationSeconds: 0 }]
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms: [{ matchExpressions: [{ key: pool, operator: In, values: [a, b] }] }]
      containers:
        - name: agent
          image: registry.example/agent:3
          ports: [{ containerPort: 9100, hostPort: 9100 }]
          securityContext: { privileged: true, runAsUser: 0 }
      volumes:
        - { name: settings, hostPath: { path: /etc/agent } }
        - { name: keys, downwardAPI: { items: [{ path: name, fieldRef: { fieldPath: metadata.name } }] } }
        - { name: share, nfs: { server: files, path: /share, readOnly: false } }
---
apiVersion: batch/v1
kind: CronJob
metadata: { name: report }
spec:
  schedule: 0 3 * * *
  timeZone: Etc/UTC
  concurrencyPolicy: Forbid
  successfulJobsHistoryLimit: 0
  jobTemplate:
    metadata: { labels: { app: report } }
    spec:
      activeDeadlineSeconds: 600
      template:
        spec:
          restartPolicy: OnFailure
          containers: [{ name: report, image: registry.example/report:1, command: [sh, -c, 'echo ${DAY}'] }]
---
apiVersion: batch/v1
kind: Job
metadata: { name: seed }
spec:
  backoffLimit: 0
  parallelism: 2
  completions: 4
  template:
    metadata: { labels: { app: seed } }
    spec:
      restartPolicy: Never
      containers: [{ name: seed, image: registry.example/seed:1 }]
---
apiVersion: v1
kind: Service
metadata: { name: web }
spec:
  selector: { app: web }
  ports: [{ name: http, port: 80, targetPort: http }, { name: dns, port: 53, protocol: UDP }]
---
apiVersion: v1
kind: Service
metadata: { name: api }
spec:
  type: NodePort
  sessionAffinity: ClientIP
  selector: { app: api, tier: back }
  ports: [{ name: https, port: 443, targetPort: 8443, appProtocol: https }, { name: metrics, port: 9100, nodePort: 0 }]
---
apiVersion: v1
kind: Service
metadata: { name: edge }
spec:
  type: LoadBalancer
  externalTrafficPolicy: Local
  loadBalancerSourceRanges: [10.0.0.0/8]
  ipFamilyPolicy: PreferDualStack
  selector: { app: edge }
  ports: [{ name: web, port: 8080 }]
---
apiVersion: v1
kind: Service
metadata: { name: db }
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector: { app: db }
  ports: [{ port: 5432 }]
---
apiVersion: v1
kind: Service
metadata: { name: legacy }
spec:
  externalName: legacy.example
  type: ExternalName
  ports: [{ name: old, port: 81 }]
---
apiVersion: v1
kind: Service
metadata: { name: mail }
spec:
  externalIPs: [192.0.2.1]
  sessionAffinity: ClientIP
  sessionAffinityConfig: { clientIP: { timeoutSeconds: 60 } }
  ports: [{ name: smtp, port: 25 }]
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: { name: web }
spec:
  scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: web }
  maxReplicas: 5
  behavior: { scaleDown: { stabilizationWindowSeconds: 60 } }
  metrics:
    - { type: Resource, resource: { name: cpu, target: { type: AverageValue, averageValue: '0.5' } } }
    - { type: Pods, pods: { metric: { name: requests }, target: { type: AverageValue, averageValue: 1000 } } }
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: { name: web }
spec:
  podSelector: {}
  ingress:
    - from:
        [{ namespaceSelector: {} }, { podSelector: { matchLabels: { app: api } } }, { ipBlock: { cidr: 10.0.0.0/8 } }]
      ports: [{ port: http }, { port: 53, protocol: UDP }]
  egress: [{}]
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: { name: web }
spec:
  ingressClassName: nginx
  defaultBackend: { service: { name: web, port: { name: http } } }
  tls: [{ hosts: [web.example], secretName: web }]
  rules:
    - host: web.example
      http: { paths: [{ path: /, pathType: Prefix, backend: { service: { name: web, port: { number: 80 } } } }] }
    - host: bare.example
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: { name: web }
roleRef: { kind: ClusterRole, name: view }
subjects: [{ kind: ServiceAccount, name: web, namespace: default, apiGroup: '' }, { kind: Group, name: readers }]
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: { name: web }
spec: { maxUnavailable: 0, selector: { matchLabels: { app: web } } }
---
apiVersion: v1
kind: LimitRange
metadata: { name: limits }
spec:
  limits:
    - { type: Container, max: { cpu: 64, memory: 64Gi }, default: { cpu: 32000m } }
    - { type: PersistentVolumeClaim, max: { storage: 1024Gi } }
