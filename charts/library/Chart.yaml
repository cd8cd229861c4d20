apiVersion: v2
name: library
description: The templates that Flotilla's charts share
type: library
version: 0.0.0
