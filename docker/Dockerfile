# From the top of a clone:
#   docker build -f docker/Dockerfile -t polyseme:cpu .
#   docker build -f docker/Dockerfile -t polyseme:cuda --build-arg DEVICE=cuda .

# Any base will do on which apt-get gives Python 3.11 to 3.13.
ARG BASE=debian:12.11-slim
ARG DEVICE=cpu

FROM ${BASE} AS system-cpu
RUN apt-get update \
    && apt-get install --yes --no-install-recommends ca-certificates libgomp1 python3 python3-venv \
    && rm -rf /var/lib/apt/lists/*

# PyTorch's wheels bring CUDA, and the node its driver. Triton needs a C compiler when it runs.
FROM system-cpu AS system-cuda
RUN apt-get update \
    && apt-get install --yes --no-install-recommends gcc libc6-dev python3-dev \
    && rm -rf /var/lib/apt/lists/*
ENV NVIDIA_DRIVER_CAPABILITIES=compute,utility \
    LD_LIBRARY_PATH=/usr/local/nvidia/lib64 \
    PATH=$PATH:/usr/local/nvidia/bin

FROM system-cpu AS packages
ARG DEVICE
# pip's options for finding PyTorch's build for the CPU, which is gigabytes smaller.
ARG CPU_TORCH_FROM="--index-url https://download.pytorch.org/whl/cpu"
ENV PIP_NO_CACHE_DIR=1
RUN python3 -m venv /opt/polyseme
WORKDIR /source
COPY . .
# ONNX Runtime's build for CUDA has the same files as the plain one, and uses PyTorch's CUDA.
RUN install="/opt/polyseme/bin/pip install --constraint constraints.txt"; \
    if [ "$DEVICE" = cuda ]; then $install ".[train,encoders]" \
        && /opt/polyseme/bin/pip uninstall --yes onnxruntime \
        && $install "$(sed -n 's/^onnxruntime==/onnxruntime-gpu==/p' constraints.txt)"; \
    else $install --no-deps $CPU_TORCH_FROM torch && $install ".[encoders]" "ray[train]"; fi

FROM system-${DEVICE}
COPY --from=packages /opt/polyseme /opt/polyseme
# Kernels are compiled for this processor: by default any x86-64 with AVX2, or any arm64.
# ENV cannot depend on the architecture, so Python sets the variable each time that it starts.
ARG PROCESSOR
RUN case "$(uname -m)" in x86_64) usual=x86-64-v3 ;; *) usual=generic ;; esac \
    && cd /opt/polyseme/lib/python3*/site-packages \
    && echo "import os; os.environ.setdefault('NUMBA_CPU_NAME', '${PROCESSOR:-$usual}')" > processor.pth
COPY docker/compile_kernels.py /opt/polyseme/
# KubeRay may start Ray from a login shell, which has a PATH of its own.
# Ray asks cloud metadata addresses who hosts it, unless its home holds ray_bootstrap_config.yaml.
RUN ln -s /opt/polyseme/bin/polyseme /opt/polyseme/bin/ray /usr/local/bin/ \
    && useradd --uid 10001 --create-home polyseme \
    && echo "{}" > /home/polyseme/ray_bootstrap_config.yaml \
    && install --directory --owner polyseme --group polyseme /store
ENV PATH=/opt/polyseme/bin:$PATH \
    HOME=/home/polyseme \
    POLYSEME_HOME=/store \
    POLYSEME_WEIGHTS=/home/polyseme/weights \
    NUMBA_CACHE_DIR=/home/polyseme/kernels \
    NUMBA_CPU_FEATURES="" \
    RAY_USAGE_STATS_ENABLED=0 \
    RAY_USAGE_STATS_REPORT_URL=http://127.0.0.1:9 \
    RAY_AUTH_MODE=token \
    RAY_SERVE_THROUGHPUT_OPTIMIZED=1 \
    RAY_SERVE_ENABLE_DIRECT_INGRESS=0 \
    RAY_SERVE_REPLICA_GRPC_MAX_MESSAGE_LENGTH=1073741824 \
    RAY_SERVE_HTTP_PROXY_CALLBACK_IMPORT_PATH=polyseme_services.gateway.proxy.prepare_proxy \
    RAY_worker_niceness=0 \
    RAY_TRAIN_HEALTH_CHECK_INTERVAL_S=0.3
USER 10001:10001
WORKDIR /home/polyseme
RUN polyseme download --multilingual && python /opt/polyseme/compile_kernels.py
VOLUME /store
EXPOSE 8000 9000
ENTRYPOINT ["polyseme"]
CMD ["serve", "--host", "0.0.0.0"]
