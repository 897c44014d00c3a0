//! Reads BPMN files into checked, compiled processes.
