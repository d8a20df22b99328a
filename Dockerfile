FROM python:3.11-slim AS build
RUN pip install --no-cache-dir uv
ENV UV_PROJECT_ENVIRONMENT=/opt/planlearn UV_COMPILE_BYTECODE=1 UV_PYTHON_DOWNLOADS=never
WORKDIR /source
# The dependencies are a layer of their own, since they change less often than the code.
COPY pyproject.toml uv.lock ./
RUN uv sync --locked --no-dev --no-install-project
COPY . .
# The install only warns when the dashboard cannot be built.
RUN uv sync --locked --no-dev --no-editable \
    && /opt/planlearn/bin/python -c "from planlearn.server.dashboard import is_built; assert is_built()"

FROM python:3.11-slim
# The embedded model's library needs OpenMP.
RUN apt-get update && apt-get install -y --no-install-recommends libgomp1 \
    && rm -rf /var/lib/apt/lists/*
RUN useradd --uid 10001 --create-home planlearn && install -d -o planlearn /cache /data /output
COPY --from=build /opt/planlearn /opt/planlearn
ENV PATH=/opt/planlearn/bin:$PATH PLANLEARN_CACHE=/cache PLANLEARN_HOME=/data PLANLEARN_OUTPUT=/output
USER 10001
WORKDIR /home/planlearn
EXPOSE 8000
ENTRYPOINT ["planlearn"]
CMD ["serve", "--team", "--host", "0.0.0.0"]
