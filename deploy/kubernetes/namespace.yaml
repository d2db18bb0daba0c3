apiVersion: v1
kind: Namespace
metadata:
  name: trseceval
  labels:
    pod-security.kubernetes.io/enforce: restricted
