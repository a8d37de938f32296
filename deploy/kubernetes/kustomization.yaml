# Set the image, bucket and feed here, edit giftgenius.toml, and create the Secret that secret.example.yaml
# describes. Then:
#
#   kubectl apply -k deploy/kubernetes
#   kubectl create job first-index --from=cronjob/giftgenius-reindex
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization

resources:
  - writer.yaml
  - replicas.yaml
  - adapter.yaml
  - reindex.yaml

images:
  - name: giftgenius
    newName: registry.example.com/giftgenius
    newTag: 0.1.0

# A generated name carries a hash of the content, so a changed setting restarts the pods.
configMapGenerator:
  - name: giftgenius-config
    files:
      - giftgenius.toml
  - name: giftgenius-environment
    literals:
      - FEED_URL=https://shop.example.com/feed.csv
      - GIFTGENIUS_INDEX=s3://example-bucket/giftgenius
      # For storage other than Amazon's, add AWS_ENDPOINT.
      - AWS_REGION=us-east-1
      - GIFTGENIUS_CONFIG=/etc/giftgenius/giftgenius.toml
      - GIFTGENIUS_STORAGE_CACHE=/var/lib/giftgenius/cache
