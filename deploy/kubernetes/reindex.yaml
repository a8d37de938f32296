# Publishes the feed to the bucket as a new generation. A failed run leaves the served one as it was.
apiVersion: batch/v1
kind: CronJob
metadata:
  name: giftgenius-reindex
  labels:
    app.kubernetes.io/name: giftgenius
    app.kubernetes.io/component: reindex
spec:
  schedule: "17 * * * *"
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      backoffLimit: 2
      # A run that hung would hold back every later one.
      activeDeadlineSeconds: 3000
      template:
        metadata:
          labels:
            app.kubernetes.io/name: giftgenius
            app.kubernetes.io/component: reindex
        spec:
          restartPolicy: Never
          enableServiceLinks: false
          automountServiceAccountToken: false
          securityContext:
            runAsNonRoot: true
            fsGroup: 10001
            seccompProfile: { type: RuntimeDefault }
          containers:
            - name: reindex
              image: giftgenius
              args: [reindex, $(FEED_URL)]
              envFrom:
                - configMapRef: { name: giftgenius-environment }
              env:
                - name: AWS_ACCESS_KEY_ID
                  valueFrom:
                    secretKeyRef: { name: giftgenius, key: AWS_ACCESS_KEY_ID }
                - name: AWS_SECRET_ACCESS_KEY
                  valueFrom:
                    secretKeyRef: { name: giftgenius, key: AWS_SECRET_ACCESS_KEY }
              resources:
                requests: { cpu: "1", memory: 2Gi }
              securityContext:
                allowPrivilegeEscalation: false
                readOnlyRootFilesystem: true
                capabilities: { drop: [ALL] }
              volumeMounts:
                - { name: config, mountPath: /etc/giftgenius, readOnly: true }
                - { name: data, mountPath: /var/lib/giftgenius }
                - { name: tmp, mountPath: /tmp }
          volumes:
            - name: config
              configMap: { name: giftgenius-config }
            - name: data
              emptyDir: {}
            - name: tmp
              emptyDir: {}
