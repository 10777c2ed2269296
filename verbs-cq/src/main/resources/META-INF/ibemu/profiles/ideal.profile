# No host cost and no limit but the wire's.
profile.ideal = true  # by definition
profile.caveat =  # none
adapter.device_id = 0  # none
host.jitter = 0  # by definition
