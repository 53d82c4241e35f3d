# An application whose parts fit together. Each object's `id` is how the tests name it, and is removed.
id: namespace
apiVersion: v1
kind: Namespace
metadata:
  name: shop
  labels: { pod-security.kubernetes.io/enforce: restricted, routes: public }
---
{ id: edge, apiVersion: v1, kind: Namespace, metadata: { name: edge } }
---
{ id: account, apiVersion: v1, kind: ServiceAccount, metadata: { name: storefront } }
---
id: settings
apiVersion: v1
kind: ConfigMap
metadata: { name: settings }
data: { LOG_LEVEL: info, start.sh: 'exec server' }
---
{ id: secret, apiVersion: v1, kind: Secret, metadata: { name: db-credentials }, stringData: { password: example } }
---
id: web
apiVersion: apps/v1
kind: Deployment
metadata: { name: web, labels: { team: checkout } }
spec:
  selector: { matchLabels: { app: web } }
  template:
    metadata: { labels: { app: web, tier: frontend } }
    spec:
      serviceAccountName: storefront
      securityContext: { runAsNonRoot: true, runAsUser: 1000, seccompProfile: { type: RuntimeDefault } }
      containers:
        - name: main
          image: registry.example/shop/web:1.4
          command: [/scripts/start.sh]
          args: ['--db=$(DB_URL)']
          ports: [{ name: http, containerPort: 8080 }]
          env:
            - { name: DB_HOST, value: db }
            - { name: DB_URL, value: 'postgres://$(DB_HOST)/shop' }
            - { name: LOG_LEVEL, valueFrom: { configMapKeyRef: { name: settings, key: LOG_LEVEL } } }
            - { name: PASSWORD, valueFrom: { secretKeyRef: { name: db-credentials, key: password } } }
          resources: { requests: { cpu: 100m, memory: 128Mi }, limits: { memory: 256Mi } }
          readinessProbe: { httpGet: { path: /ready, port: http } }
          securityContext: { allowPrivilegeEscalation: false, capabilities: { drop: [ALL] } }
          volumeMounts:
            - { name: scripts, mountPath: /scripts }
            - { name: uploads, mountPath: /uploads }
      volumes:
        - { name: scripts, configMap: { name: settings, defaultMode: 493 } }
        - { name: uploads, persistentVolumeClaim: { claimName: uploads } }
---
id: service
apiVersion: v1
kind: Service
metadata: { name: web, labels: { monitored: web } }
spec: { selector: { app: web }, ports: [{ name: public, port: 80, targetPort: http }] }
---
id: db
apiVersion: apps/v1
kind: StatefulSet
metadata: { name: db }
spec:
  serviceName: db-headless
  replicas: 1
  selector: { matchLabels: { app: db } }
  template:
    metadata: { labels: { app: db } }
    spec:
      securityContext: { runAsNonRoot: true, seccompProfile: { type: RuntimeDefault } }
      containers:
        - name: main
          image: postgres:17
          ports: [{ containerPort: 5432 }]
          securityContext: { allowPrivilegeEscalation: false, capabilities: { drop: [ALL] } }
  volumeClaimTemplates:
    - metadata: { name: data }
      spec: { accessModes: [ReadWriteOnce], storageClassName: fast-ssd, resources: { requests: { storage: 10Gi } } }
---
id: headless
apiVersion: v1
kind: Service
metadata: { name: db-headless }
spec: { clusterIP: None, selector: { app: db }, ports: [{ port: 5432 }] }
---
{ id: class, apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: { name: fast-ssd }, provisioner: csi.example }
---
id: volume
apiVersion: v1
kind: PersistentVolume
metadata: { name: shop-uploads }
spec:
  accessModes: [ReadWriteMany]
  capacity: { storage: 50Gi }
  storageClassName: nfs
  nfs: { server: files.example, path: /uploads }
---
id: claim
apiVersion: v1
kind: PersistentVolumeClaim
metadata: { name: uploads }
spec:
  accessModes: [ReadWriteMany]
  storageClassName: nfs
  volumeName: shop-uploads
  resources: { requests: { storage: 50Gi } }
---
id: autoscaler
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: { name: web }
spec:
  scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: web }
  minReplicas: 2
  maxReplicas: 8
  metrics: [{ type: Resource, resource: { name: cpu, target: { type: Utilization, averageUtilization: 70 } } }]
---
id: budget
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: { name: web }
spec: { maxUnavailable: 1, selector: { matchLabels: { app: web } } }
---
id: policy
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: { name: web }
spec:
  podSelector: { matchLabels: { app: web } }
  ingress:
    - from: [{ namespaceSelector: { matchLabels: { kubernetes.io/metadata.name: edge } } }]
      ports: [{ port: 8080 }]
  egress:
    - to: [{ podSelector: { matchLabels: { app: db } } }]
---
id: ingress
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: { name: web }
spec:
  tls: [{ hosts: [shop.example.com], secretName: shop-tls }]
  rules:
    - host: shop.example.com
      http: { paths: [{ path: /, pathType: Prefix, backend: { service: { name: web, port: { number: 80 } } } }] }
---
{ id: issuer, apiVersion: cert-manager.io/v1, kind: ClusterIssuer, metadata: { name: letsencrypt }, spec: {} }
---
id: certificate
apiVersion: cert-manager.io/v1
kind: Certificate
metadata: { name: shop }
spec: { secretName: shop-tls, dnsNames: [shop.example.com], issuerRef: { kind: ClusterIssuer, name: letsencrypt } }
---
id: gateway
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: { name: public, namespace: edge }
spec:
  gatewayClassName: envoy
  listeners:
    - name: http
      port: 80
      protocol: HTTP
      hostname: '*.example.com'
      allowedRoutes: { namespaces: { from: Selector, selector: { matchLabels: { routes: public } } } }
---
id: route
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: { name: web }
spec:
  parentRefs: [{ name: public, namespace: edge, sectionName: http }]
  hostnames: [shop.example.com]
  rules: [{ backendRefs: [{ name: web, port: 80 }] }]
---
id: monitor
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata: { name: web, labels: { release: metrics } }
spec: { selector: { matchLabels: { monitored: web } }, endpoints: [{ port: public }] }
---
id: podMonitor
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata: { name: web, labels: { release: metrics } }
spec: { selector: { matchLabels: { app: web } }, podMetricsEndpoints: [{ port: http }] }
---
id: prometheus
apiVersion: monitoring.coreos.com/v1
kind: Prometheus
metadata: { name: metrics }
spec:
  serviceMonitorSelector: { matchLabels: { release: metrics } }
  podMonitorSelector: { matchLabels: { release: metrics } }
  serviceMonitorNamespaceSelector: {}
---
id: role
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: { name: pod-reader }
rules: [{ apiGroups: [''], resources: [pods], verbs: [get] }]
---
id: binding
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: { name: pod-reader }
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: Role, name: pod-reader }
subjects: [{ kind: ServiceAccount, name: storefront, namespace: shop }]
