# Leave this file out, and SYSCOMB_LM_POOL with it, if no profile has a language model or a case model.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: syscomb-lm-pool
spec:
  replicas: 2
  selector:
    matchLabels: {app: syscomb-lm-pool}
  template:
    metadata:
      labels: {app: syscomb-lm-pool}
    spec:
      containers:
        - name: syscomb
          args: [lm, serve, /models/lm.bin, --host, 0.0.0.0, --processes, "4"]
          resources:
            requests: {cpu: "4", memory: 8Gi}
---
apiVersion: v1
kind: Service
metadata:
  name: syscomb-lm-pool
spec:
  selector: {app: syscomb-lm-pool}
  ports:
    - {name: lm, port: 7070}
