"""A stand-in for a pool of processes."""

import cloudpickle

from polyseme_services.runtime.compute import Tasks


class InlineTasks(Tasks):
    """Runs each task in the caller's thread, but on a pickled copy, as another process would."""

    size = 2

    def close(self):
        pass

    def _submit(self, function, item):
        return cloudpickle.dumps((function, item))

    def _finished(self, task):
        return True

    def _result(self, task):
        function, item = cloudpickle.loads(task)
        return cloudpickle.loads(cloudpickle.dumps(function(item)))
