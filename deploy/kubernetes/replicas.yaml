# Stateless servers that follow the index and the journal in the bucket. They answer reads and take orders.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: giftgenius-replica
  labels:
    app.kubernetes.io/name: giftgenius
    app.kubernetes.io/component: replica
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: giftgenius
      app.kubernetes.io/component: replica
  template:
    metadata:
      labels:
        app.kubernetes.io/name: giftgenius
        app.kubernetes.io/component: replica
    spec:
      terminationGracePeriodSeconds: 60
      enableServiceLinks: false
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        fsGroup: 10001
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: replica
          image: giftgenius
          args: [serve, --replica, "--grpc=0.0.0.0:50051", "--metrics=0.0.0.0:9090"]
          envFrom:
            - configMapRef: { name: giftgenius-environment }
            - secretRef: { name: giftgenius }
          env:
            # Adapters find replicas through DNS, which may keep a stopping one's address for 30 seconds.
            - { name: GIFTGENIUS_SERVER_DRAIN_SECONDS, value: "40" }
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
            requests: { cpu: "1", memory: 1Gi }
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
---
apiVersion: v1
kind: Service
metadata:
  name: giftgenius-replica
  labels:
    app.kubernetes.io/name: giftgenius
    app.kubernetes.io/component: replica
spec:
  # Headless, so that an adapter sees every replica. One virtual address would pin its connection to a single pod.
  clusterIP: None
  selector:
    app.kubernetes.io/name: giftgenius
    app.kubernetes.io/component: replica
  ports:
    - { name: grpc, port: 50051, targetPort: grpc, appProtocol: kubernetes.io/h2c }
    - { name: metrics, port: 9090, targetPort: metrics }
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: giftgenius-replica
  labels:
    app.kubernetes.io/name: giftgenius
    app.kubernetes.io/component: replica
spec:
  scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: giftgenius-replica }
  minReplicas: 2
  maxReplicas: 10
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: { type: Utilization, averageUtilization: 70 }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: giftgenius-replica
  labels:
    app.kubernetes.io/name: giftgenius
    app.kubernetes.io/component: replica
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: giftgenius
      app.kubernetes.io/component: replica
