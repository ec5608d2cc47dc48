later_default: early
