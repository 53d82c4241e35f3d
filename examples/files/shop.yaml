apiVersion: v1
kind: Namespace
metadata:
  name: shop
  labels:
    pod-security.kubernetes.io/enforce: baseline
---
apiVersion: batch/v1
kind: CronJob
metadata:
  name: expire-carts
spec:
  schedule: '17 3 * * *'
  jobTemplate:
    spec:
      template:
        spec:
          restartPolicy: OnFailure
          containers:
            - name: expire
              image: registry.example/shop-tools:1.8
              envFrom:
                - secretRef: { name: database }
              command:
                - sh
                - -c
                # The shell's ${…} needs no escaping.
                - |
                  set -eu
                  psql "${DATABASE_URL}" -c "delete from carts where touched < now() - interval '${DAYS:-30} days'"
