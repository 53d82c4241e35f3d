apiVersion: v2
name: queue-operator
description: An operator that runs a message queue for each Queue.
version: 1.4.0
appVersion: '1.4.0'
