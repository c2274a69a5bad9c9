# Registers Transom on every Linux node, so that pods can run images of other architectures.
# Push the image that scripts/image makes to your registry, and put its name below.
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: transom
  namespace: kube-system
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: transom
  template:
    metadata:
      labels:
        app.kubernetes.io/name: transom
    spec:
      automountServiceAccountToken: false
      nodeSelector:
        kubernetes.io/os: linux
        kubernetes.io/arch: amd64 # The image's own architecture.
      tolerations:
        - operator: Exists
      containers:
        - name: transom
          image: localhost/transom:latest
          imagePullPolicy: IfNotPresent
          args: [install, --credentials, --wait]
          securityContext:
            privileged: true
          readinessProbe:
            exec:
              command: [/usr/bin/transom-binfmt, status]
            periodSeconds: 60
          resources:
            requests:
              cpu: 1m
              memory: 16Mi
