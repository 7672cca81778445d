import click


@click.command()
def agreement() -> None:
    pass
