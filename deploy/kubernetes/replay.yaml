# The model, the sample and the token budget are under [replay] in trseceval.toml.
apiVersion: batch/v1
kind: CronJob
metadata:
  name: trseceval-replay
spec:
  schedule: "17 3 * * *"
  timeZone: Europe/Istanbul
  concurrencyPolicy: Forbid
  startingDeadlineSeconds: 3600
  jobTemplate:
    spec:
      backoffLimit: 0 # A second try would spend the budget again.
      activeDeadlineSeconds: 7200
      template:
        metadata:
          labels: {app.kubernetes.io/name: trseceval, app.kubernetes.io/component: replay}
        spec:
          restartPolicy: Never
          automountServiceAccountToken: false
          enableServiceLinks: false # They would be TRSECEVAL_* variables, and an unknown one is an error.
          securityContext:
            runAsNonRoot: true
            runAsUser: 10001
            runAsGroup: 10001
            fsGroup: 10001
            seccompProfile: {type: RuntimeDefault}
          containers:
            - name: replay
              image: trseceval:0.2.0
              args: [replay, --gateway, "http://trseceval:8080/v1", --config, /etc/trseceval/trseceval.toml]
              env:
                - name: TRSECEVAL_ADMIN_TOKEN
                  valueFrom:
                    secretKeyRef: {name: trseceval, key: admin-token}
                - name: TRSECEVAL_API_KEY
                  valueFrom:
                    secretKeyRef: {name: trseceval-keys, key: replay-key, optional: true}
              resources:
                requests: {cpu: 100m, memory: 256Mi}
                limits: {memory: 1Gi}
              securityContext:
                allowPrivilegeEscalation: false
                readOnlyRootFilesystem: true
                capabilities: {drop: [ALL]}
              volumeMounts:
                - {name: config, mountPath: /etc/trseceval, readOnly: true}
                - {name: tmp, mountPath: /tmp} # Runs go to /tmp/runs. Mount a claim there to keep them.
          volumes:
            - name: config
              configMap: {name: trseceval}
            - name: tmp
              emptyDir: {sizeLimit: 1Gi}
