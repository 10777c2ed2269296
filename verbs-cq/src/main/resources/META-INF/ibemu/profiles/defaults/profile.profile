# About the profile itself.
profile.ideal = false  # true makes every time that the profile does not set 0, and every such rate unlimited
profile.caveat = its constants are estimates, not calibrated against this hardware  # a note for every run that uses it
