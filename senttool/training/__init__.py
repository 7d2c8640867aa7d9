"""What training shares between tasks: data checks, splits and calibration."""
