apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: trseceval
resources:
  - namespace.yaml
  - gateway.yaml
  - scaling.yaml
  - valkey.yaml
  - replay.yaml
  - network.yaml
# Its name gets a hash of the content, so that a change to the settings rolls the pods.
configMapGenerator:
  - name: trseceval
    files: [trseceval.toml]
images:
  - name: trseceval
    newName: trseceval # Where you pushed the image.
    newTag: 0.2.0
