# Generated from the chart by 'make generate'. Do not edit.
apiVersion: v1
kind: Namespace
metadata: {name: flotilla-storage}
