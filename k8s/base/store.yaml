# Every pod mounts this. It needs symbolic links, hard links and flock, as NFS 4 and CephFS have.
# Mount NFS with lookupcache=none, or a pod may not see a new model for a minute.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: polyseme-store
spec:
  accessModes: [ReadWriteMany]
  resources:
    requests: {storage: 200Gi}
