# Nothing comes in and only DNS goes out, but for what the policies below allow.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: trseceval
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: trseceval}
  policyTypes: [Ingress, Egress]
  egress:
    - ports:
        - {port: 53, protocol: UDP}
        - {port: 53, protocol: TCP}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: trseceval-gateway
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: trseceval, app.kubernetes.io/component: gateway}
  policyTypes: [Ingress, Egress]
  ingress:
    - from:
        - namespaceSelector:
            matchLabels: {trseceval/client: "true"}
        - podSelector:
            matchLabels: {app.kubernetes.io/name: trseceval, app.kubernetes.io/component: replay}
      ports: [{port: 8080}]
    - from:
        - namespaceSelector:
            matchLabels: {kubernetes.io/metadata.name: monitoring} # Where your Prometheus runs.
      ports: [{port: 9464}]
  egress:
    - to:
        - podSelector:
            matchLabels: {app.kubernetes.io/name: trseceval, app.kubernetes.io/component: valkey}
      ports: [{port: 6379}]
    # The upstream. Narrow this to its addresses or your proxy's, and change the port if it is not 443.
    - to:
        - ipBlock: {cidr: 0.0.0.0/0, except: [169.254.0.0/16]}
      ports: [{port: 443}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: trseceval-valkey
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: trseceval, app.kubernetes.io/component: valkey}
  policyTypes: [Ingress]
  ingress:
    - from:
        - podSelector:
            matchLabels: {app.kubernetes.io/name: trseceval, app.kubernetes.io/component: gateway}
      ports: [{port: 6379}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: trseceval-replay
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: trseceval, app.kubernetes.io/component: replay}
  policyTypes: [Egress]
  egress:
    - to:
        - podSelector:
            matchLabels: {app.kubernetes.io/name: trseceval, app.kubernetes.io/component: gateway}
      ports: [{port: 8080}]
