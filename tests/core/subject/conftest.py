from core.subject.subject_model import subject_model  # noqa: F401
