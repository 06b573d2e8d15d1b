# Every pod mounts this. It needs symbolic links, hard links and flock, as NFS 4 and CephFS have.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: polyseme-store
spec:
  accessModes: [ReadWriteMany]
  resources:
    requests: {storage: 200Gi}
