# MCP over HTTP. Route https://YOUR_HOST/mcp to giftgenius-adapter:8080, and list that host in mcp.allowed_hosts.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: giftgenius-adapter
  labels:
    app.kubernetes.io/name: giftgenius
    app.kubernetes.io/component: adapter
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: giftgenius
      app.kubernetes.io/component: adapter
  template:
    metadata:
      labels:
        app.kubernetes.io/name: giftgenius
        app.kubernetes.io/component: adapter
    spec:
      enableServiceLinks: false
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        fsGroup: 10001
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: adapter
          image: giftgenius
          args: [mcp, "--upstream=http://giftgenius-replica:50051", "--http=0.0.0.0:8080", "--web=0.0.0.0:8080"]
          # It faces the public, so its own token is the only secret that it gets.
          env:
            - { name: GIFTGENIUS_CONFIG, value: /etc/giftgenius/giftgenius.toml }
            - name: GIFTGENIUS_UPSTREAM_TOKEN
              valueFrom:
                secretKeyRef: { name: giftgenius, key: GIFTGENIUS_UPSTREAM_TOKEN }
          ports:
            - { name: http, containerPort: 8080 }
          readinessProbe:
            httpGet: { path: /readyz, port: http }
            periodSeconds: 5
            timeoutSeconds: 3
          livenessProbe:
            httpGet: { path: /healthz, port: http }
            timeoutSeconds: 5
          resources:
            requests: { cpu: 250m, memory: 64Mi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: config, mountPath: /etc/giftgenius, readOnly: true }
      volumes:
        - name: config
          configMap: { name: giftgenius-config }
---
apiVersion: v1
kind: Service
metadata:
  name: giftgenius-adapter
  labels:
    app.kubernetes.io/name: giftgenius
    app.kubernetes.io/component: adapter
spec:
  selector:
    app.kubernetes.io/name: giftgenius
    app.kubernetes.io/component: adapter
  ports:
    - { name: http, port: 8080, targetPort: http }
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: giftgenius-adapter
  labels:
    app.kubernetes.io/name: giftgenius
    app.kubernetes.io/component: adapter
spec:
  scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: giftgenius-adapter }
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
  name: giftgenius-adapter
  labels:
    app.kubernetes.io/name: giftgenius
    app.kubernetes.io/component: adapter
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: giftgenius
      app.kubernetes.io/component: adapter
