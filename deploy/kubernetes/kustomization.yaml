# kubectl apply -k deploy/kubernetes. deploy/README.md lists what must exist first.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [topics.yaml, workers.yaml, lm-pool.yaml, http.yaml, scaling.yaml]
patches:
  - path: server.patch.yaml
    target: {kind: Deployment}
images:
  - {name: syscomb, newName: registry.example.org/syscomb, newTag: 0.1.0}
configMapGenerator:
  - name: syscomb
    literals:
      - SYSCOMB_BOOTSTRAP=kafka.default.svc.cluster.local:9092 # also in scaling.yaml
      - SYSCOMB_PROFILE=/models/profile.json
      - SYSCOMB_LM_POOL=syscomb-lm-pool:7070
