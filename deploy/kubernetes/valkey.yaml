# For conversations that the provider keeps (previous_response_id, conversation). Nothing is written to disk.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: trseceval-valkey
spec:
  replicas: 1
  strategy:
    type: Recreate # Two at once would each hold a part of the conversations.
  selector:
    matchLabels: {app.kubernetes.io/name: trseceval, app.kubernetes.io/component: valkey}
  template:
    metadata:
      labels: {app.kubernetes.io/name: trseceval, app.kubernetes.io/component: valkey}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 999
        runAsGroup: 999
        fsGroup: 999
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: valkey
          image: valkey/valkey:8.1-alpine
          command: [valkey-server]
          # The password is in the file, where no process listing shows it.
          args: [/etc/valkey/valkey.conf, --save, "", --maxmemory, 384mb, --maxmemory-policy, volatile-lru]
          ports:
            - {name: valkey, containerPort: 6379}
          readinessProbe:
            tcpSocket: {port: valkey}
            periodSeconds: 5
          livenessProbe:
            tcpSocket: {port: valkey}
            periodSeconds: 10
            failureThreshold: 6
          resources:
            requests: {cpu: 100m, memory: 512Mi}
            limits: {memory: 512Mi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: password, mountPath: /etc/valkey, readOnly: true}
      volumes:
        - name: password
          secret:
            secretName: trseceval
            items:
              - {key: valkey.conf, path: valkey.conf}
---
apiVersion: v1
kind: Service
metadata:
  name: trseceval-valkey
spec:
  selector: {app.kubernetes.io/name: trseceval, app.kubernetes.io/component: valkey}
  ports:
    - {name: valkey, port: 6379, targetPort: valkey}
