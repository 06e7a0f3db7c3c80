"""The models that an audit calls: endpoints, local models and their prices."""
