apiVersion: apps/v1
kind: Deployment
metadata:
  name: trseceval
spec:
  # The replicas are in scaling.yaml. A number here would undo the autoscaler's at each apply.
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
  selector:
    matchLabels: {app.kubernetes.io/name: trseceval, app.kubernetes.io/component: gateway}
  template:
    metadata:
      labels: {app.kubernetes.io/name: trseceval, app.kubernetes.io/component: gateway}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false # They would be TRSECEVAL_* variables, and an unknown one is an error.
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      terminationGracePeriodSeconds: 150 # 20 s of preStop, 120 s of timeouts.drain, and 10 s to spare.
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app.kubernetes.io/name: trseceval, app.kubernetes.io/component: gateway}
      containers:
        - name: gateway
          image: trseceval:0.2.0
          args: [serve, --config, /etc/trseceval/trseceval.toml]
          env:
            - name: TRSECEVAL_SECRET
              valueFrom:
                secretKeyRef: {name: trseceval, key: secret}
            - name: TRSECEVAL_ADMIN_TOKEN
              valueFrom:
                secretKeyRef: {name: trseceval, key: admin-token}
            - name: TRSECEVAL_STORE__URL
              valueFrom:
                secretKeyRef: {name: trseceval, key: store-url}
            # Only if the gateway holds the provider's key. Otherwise each caller's own passes through.
            - name: TRSECEVAL_UPSTREAM_KEY
              valueFrom:
                secretKeyRef: {name: trseceval-keys, key: upstream-key, optional: true}
            - name: TRSECEVAL_GATEWAY_KEYS
              valueFrom:
                secretKeyRef: {name: trseceval-keys, key: gateway-keys, optional: true}
          ports:
            - {name: http, containerPort: 8080}
            - {name: admin, containerPort: 9464}
          startupProbe:
            httpGet: {path: /readyz, port: admin}
            periodSeconds: 2
            failureThreshold: 60
          readinessProbe:
            httpGet: {path: /readyz, port: admin}
            periodSeconds: 5
            timeoutSeconds: 3
          livenessProbe:
            httpGet: {path: /healthz, port: admin}
            periodSeconds: 10
            timeoutSeconds: 5
            failureThreshold: 6
          lifecycle:
            # The Service stops sending before the port closes, and Prometheus gets one more scrape.
            preStop:
              exec:
                command: [sleep, "20"]
          resources:
            # One worker uses one core at most. A CPU limit would only add throttling to every answer.
            requests: {cpu: "1", memory: 512Mi}
            limits: {memory: 2Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: config, mountPath: /etc/trseceval, readOnly: true}
            - {name: state, mountPath: /var/lib/trseceval}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - name: config
          configMap: {name: trseceval}
        # Only published scorecards. When the pod goes, the queries find them in Prometheus for seven days.
        - name: state
          emptyDir: {sizeLimit: 16Mi}
        - name: tmp
          emptyDir: {sizeLimit: 256Mi}
---
apiVersion: v1
kind: Service
metadata:
  name: trseceval
spec:
  selector: {app.kubernetes.io/name: trseceval, app.kubernetes.io/component: gateway}
  ports:
    - {name: http, port: 8080, targetPort: http}
