apiVersion: storage.example.com/v1
kind: BackupPolicy
metadata:
  name: daily
spec: { schedule: '0 3 * * *', keep: 7 }
---
apiVersion: storage.example.com/v1
kind: BackupPolicy
metadata:
  name: hourly
spec: { schedule: '0 * * * *', keep: 48 }
