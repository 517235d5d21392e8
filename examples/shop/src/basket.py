class Basket:
    def __init__(self):
        self.items = []

    def add_item(self, name):
        # TODO: look the price up
        self.items.append((name, 100))

    def total_price(self):
        # FIXME: add tax
        return sum(price for _, price in self.items)
