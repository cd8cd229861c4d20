# Every folder with a main.go. test/charts finds them in the same way.
OPERATORS := $(patsubst %/main.go,%,$(wildcard */main.go))
MODULES := pkg $(OPERATORS) test
PACKAGES := $(MODULES:%=./%/...)
ifndef VERSION
VERSION := $(shell tools/version)
endif
IMAGE_REPOSITORY ?= localhost/flotilla
ARCHES ?= amd64 arm64
RELEASE = VERSION=$(VERSION) IMAGE_REPOSITORY=$(IMAGE_REPOSITORY) ARCHES='$(ARCHES)'
LDFLAGS = -s -w -X flotilla.dev/pkg/cli.version=$(VERSION)
BIN := $(CURDIR)/.cache/bin

# What the demo and the tests run beside the operators; see tools/install.
DEMO_PROGRAMS := haproxy:haproxy setpriv:util-linux kubernetes moto etcd cluster-api
TEST_PROGRAMS := $(DEMO_PROGRAMS) helm clusterctl kubeadm-bootstrap kubeadm-control-plane
# The throw-away node and the registry, which only the tests that need root use.
ifeq ($(shell id -u),0)
TEST_PROGRAMS += containerd:containerd ctr:containerd runc:runc host-local:containernetworking-plugins busybox:busybox-static \
	ip:iproute2 iptables:iptables conntrack:conntrack docker-registry:docker-registry
endif
LEFT_OUT := $(CURDIR)/.cache/left-out

.DEFAULT_GOAL := help
.NOTPARALLEL:
.PHONY: help demo test bench soak e2e build static images push dist generate generate-charts generate-reference lint vet tidy check-generated check-modules FORCE

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z0-9-]+:.*## / { printf "  %-16s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)

demo: ## Run all operators on a local control plane
	@tools/install $(DEMO_PROGRAMS)
	@$(MAKE) --no-print-directory build $(BIN)/demo
	@exec $(BIN)/demo

test: ## Run the unit and integration tests (PACKAGES=./test/microvm TESTFLAGS='-v -run Ready')
	@tools/install $(TEST_PROGRAMS)
	@$(MAKE) --no-print-directory build
	@rm -f $(LEFT_OUT)
	FLOTILLA_LEFT_OUT=$(LEFT_OUT) RAPID_SEED=$${RAPID_SEED:-1} go test -count=1 -timeout 20m -parallel 12 $(TESTFLAGS) $(PACKAGES)
	@! test -s $(LEFT_OUT) || { echo 'These tests need root and were left out. Run them with: sudo env "PATH=$$PATH" make test'; sort $(LEFT_OUT) | sed 's/^/  /'; }

bench: ## Measure the speed targets and fail on a miss (ONLY=microvm-operator)
	@tools/install $(TEST_PROGRAMS)
	@$(MAKE) --no-print-directory build $(BIN)/bench
	@exec $(BIN)/bench $(ONLY)

soak: ## Inject faults and fail on a broken promise (ONLY=dns-monitor FAULTS=200 SEED=1)
	@tools/install $(TEST_PROGRAMS)
	@$(MAKE) --no-print-directory build $(BIN)/soak
	@exec $(BIN)/soak $(FAULTS:%=-faults %) $(SEED:%=-seed %) $(ONLY)

build: $(OPERATORS:%=bin/%) ## Build the operators into bin/

bin/%: FORCE
	@echo "==> Building $*"
	@go build -ldflags '$(LDFLAGS)' -o $@ ./$*

$(BIN)/%: FORCE
	@echo "==> Building the $*"
	@go build -ldflags '-s -w' -o $@ ./test/cmd/$*

static:
	@for arch in $(ARCHES); do echo "==> Building the static binaries for $$arch"; \
		CGO_ENABLED=0 GOOS=linux GOARCH=$$arch go build -trimpath -ldflags '$(LDFLAGS)' -o .cache/static/$$arch/ $(OPERATORS:%=./%) || exit; done
	@chmod -R a+rX .cache/static

images: static ## Build the images (IMAGE_REPOSITORY=registry.example.com/flotilla ARCHES=amd64)
	@$(RELEASE) tools/images build $(OPERATORS)

push: static ## Build the images and push them to IMAGE_REPOSITORY
	@$(RELEASE) tools/images push $(OPERATORS)

dist: static ## Write the charts, manifests, clusterctl files and binaries into dist/
	@tools/install kubernetes helm
	@$(RELEASE) tools/dist dist $(OPERATORS)

e2e: override ARCHES = $(shell go env GOHOSTARCH)
e2e: static ## As root, install every operator on a throw-away node (ONLY=helm or kustomize)
	@test "$$(id -u)" = 0 || { echo 'The node needs root: sudo env "PATH=$$PATH" make e2e'; exit 1; }
	@tools/install $(TEST_PROGRAMS) buildah:buildah
	@$(RELEASE) tools/images archive $(OPERATORS)
	@$(RELEASE) tools/dist .cache/e2e $(OPERATORS)
	@$(MAKE) --no-print-directory $(BIN)/e2e
	@for installer in $(or $(ONLY),helm kustomize); do $(BIN)/e2e $$installer $(IMAGE_REPOSITORY) $(VERSION) || exit; done

generate: generate-pkg $(OPERATORS:%=generate-%) generate-charts generate-reference ## Regenerate deep-copy code, CRDs, RBAC, kustomizations and the API reference

generate-charts: $(BIN)/chartgen
	@tools/install helm
	$(BIN)/chartgen

generate-reference: $(BIN)/apigen
	$(BIN)/apigen

generate-pkg: FORCE
	@tools/install controller-gen
	$(BIN)/controller-gen object paths=./pkg/conditions paths=./pkg/selectors

generate-%: FORCE
	@tools/install controller-gen
	$(BIN)/controller-gen object crd paths=./$*/api/... output:crd:dir=$*/config/crd/bases
	$(if $(filter storage-operator,$*),go run ./test/cmd/templategen)
	$(BIN)/controller-gen rbac:roleName=$*-manager paths=./$*/... paths=./pkg/operator output:rbac:dir=$*/config/rbac

lint: ## Run golangci-lint on all code, tests included
	@tools/install golangci-lint
	$(BIN)/golangci-lint run $(PACKAGES)

vet: ## Type-check all code
	go vet $(PACKAGES)

tidy: ## Tidy every module, on the workspace's versions
	go work sync
	for module in $(MODULES); do GOWORK=off go -C $$module mod tidy || exit; done

check-generated: generate ## Fail if the committed generated files are out of date
	@! git status --porcelain -- '*/zz_generated.*' '*/config/*' 'charts/*/values.*' docs/api | grep . || { echo "Run 'make generate' and commit the result."; exit 1; }

check-modules: ## Fail unless every module is tidy and builds outside the workspace
	for module in $(MODULES); do (cd $$module && export GOWORK=off && go mod tidy -diff && go build -ldflags '-s -w' -o /dev/null ./...) || exit; done
