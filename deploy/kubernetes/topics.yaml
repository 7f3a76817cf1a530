# Leave this file out if someone else creates the topics.
apiVersion: batch/v1
kind: Job
metadata:
  name: syscomb-topics
spec:
  ttlSecondsAfterFinished: 600
  template:
    spec:
      restartPolicy: OnFailure
      securityContext: {runAsNonRoot: true}
      containers:
        - name: syscomb
          image: syscomb
          args: [topics, create, --partitions, "24"]
          envFrom:
            - configMapRef: {name: syscomb}
            - secretRef: {name: syscomb}
