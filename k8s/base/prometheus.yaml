# A Prometheus of Polyseme's own, with its alert rules. It keeps its data only while its pod lives.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: polyseme-prometheus
spec:
  selector:
    matchLabels: {polyseme/role: prometheus}
  template:
    metadata:
      labels: {polyseme/role: prometheus}
    spec:
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 65534
        fsGroup: 65534
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: prometheus
          image: prom/prometheus:v3.5.0
          securityContext:
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
          ports:
            - {name: http, containerPort: 9090}
          volumeMounts:
            - {name: config, mountPath: /etc/prometheus}
            - {name: key, mountPath: /run/secrets}
            - {name: data, mountPath: /prometheus}
          resources:
            requests: {cpu: 100m, memory: 512Mi}
            limits: {memory: 512Mi}
          readinessProbe:
            httpGet: {path: /-/ready, port: http}
          livenessProbe:
            httpGet: {path: /-/healthy, port: http}
      volumes:
        - name: config
          configMap: {name: polyseme-prometheus}
        - name: key
          secret:
            secretName: polyseme-keys
            items: [{key: POLYSEME_METRICS_KEY, path: metrics-key}]
        - name: data
          emptyDir: {}
---
apiVersion: v1
kind: Service
metadata:
  name: polyseme-prometheus
spec:
  selector: {polyseme/role: prometheus}
  ports:
    - {name: http, port: 9090, targetPort: http}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: polyseme-prometheus
spec:
  podSelector:
    matchLabels: {polyseme/role: prometheus}
  policyTypes: [Ingress]
  ingress:
    - from:
        - namespaceSelector: {}
          podSelector:
            matchLabels: {app.kubernetes.io/name: grafana}
      ports: [{port: 9090}]
