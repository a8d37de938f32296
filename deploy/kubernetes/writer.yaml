# The one server that owns the journal. Send changes to the catalog to giftgenius-writer:50051.
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: giftgenius-writer
  labels:
    app.kubernetes.io/name: giftgenius
    app.kubernetes.io/component: writer
spec:
  # Never more: a StatefulSet ends the old pod before it starts the new one, so the journal has one owner.
  replicas: 1
  serviceName: giftgenius-writer
  selector:
    matchLabels:
      app.kubernetes.io/name: giftgenius
      app.kubernetes.io/component: writer
  template:
    metadata:
      labels:
        app.kubernetes.io/name: giftgenius
        app.kubernetes.io/component: writer
    spec:
      enableServiceLinks: false
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        fsGroup: 10001
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: writer
          image: giftgenius
          args: [serve, "--grpc=0.0.0.0:50051", "--metrics=0.0.0.0:9090"]
          envFrom:
            - configMapRef: { name: giftgenius-environment }
            - secretRef: { name: giftgenius }
          ports:
            - { name: grpc, containerPort: 50051 }
            - { name: metrics, containerPort: 9090 }
          # Nothing listens until the index is open, which may take a download or a rebuild: allow 15 minutes.
          startupProbe:
            httpGet: { path: /healthz, port: metrics }
            periodSeconds: 3
            failureThreshold: 300
          readinessProbe:
            httpGet: { path: /readyz, port: metrics }
            periodSeconds: 5
            timeoutSeconds: 3
          livenessProbe:
            httpGet: { path: /healthz, port: metrics }
            timeoutSeconds: 5
          resources:
            requests: { cpu: 500m, memory: 1Gi }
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
        - name: tmp
          emptyDir: {}
  volumeClaimTemplates:
    - metadata:
        name: data
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: { storage: 10Gi }
---
apiVersion: v1
kind: Service
metadata:
  name: giftgenius-writer
  labels:
    app.kubernetes.io/name: giftgenius
    app.kubernetes.io/component: writer
spec:
  clusterIP: None
  selector:
    app.kubernetes.io/name: giftgenius
    app.kubernetes.io/component: writer
  ports:
    - { name: grpc, port: 50051, targetPort: grpc, appProtocol: kubernetes.io/h2c }
    - { name: metrics, port: 9090, targetPort: metrics }
